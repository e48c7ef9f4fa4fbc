"""Whatever reads pixels: the analyzers, their models and results, and pictures for the screen."""
