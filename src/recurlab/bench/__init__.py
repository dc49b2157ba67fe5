"""Time solvers, check them against each other, forecast, record and report."""
