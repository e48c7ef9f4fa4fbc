"""Methods for any graph: label diffusion, PageRank and community search."""
