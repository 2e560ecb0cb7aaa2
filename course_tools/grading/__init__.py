"""A notebook in, a finding for each task out: intake, repair, then execute. Start at `run`."""
