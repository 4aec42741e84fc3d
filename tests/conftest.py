import os

# Before Qt loads, so that the tests need no display and open no windows on one.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
