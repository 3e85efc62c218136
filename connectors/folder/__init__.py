"""A folder of thread files, polled and written to like any tracker."""
