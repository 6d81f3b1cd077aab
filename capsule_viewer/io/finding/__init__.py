"""From a folder to its runs: their files, times and parameters, and what is odd about them."""
