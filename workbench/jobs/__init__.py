"""Long work: progress, worker processes and Dask."""
