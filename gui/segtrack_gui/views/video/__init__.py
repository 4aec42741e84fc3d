"""The timeline, the panels and plots of the Track and Measure tabs, and the camera."""
