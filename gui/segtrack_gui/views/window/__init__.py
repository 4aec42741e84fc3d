"""The parts of the window that are there whatever the job."""
