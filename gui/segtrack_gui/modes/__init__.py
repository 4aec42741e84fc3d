"""The ways of working on a file. A mode brings its tools, its panel and the picture in the second pane."""
