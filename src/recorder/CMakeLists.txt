# The PMPI library and the calibration probe share only file formats with the rest.
