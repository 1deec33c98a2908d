"""What people can do. The command line and the API both call these, and add nothing but presentation."""
