"""Photos, their files and albums, their order in time, and what is wrong with them."""
