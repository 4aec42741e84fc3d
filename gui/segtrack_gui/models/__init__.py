"""The state of the window, with no Qt in it. Views subscribe to these models, and only the UI thread changes them."""
