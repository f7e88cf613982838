"""One module for each interactive figure, which computes its frames with slrtools."""
