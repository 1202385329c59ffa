"""Motion capture: wire formats, files, calibration and takes."""
