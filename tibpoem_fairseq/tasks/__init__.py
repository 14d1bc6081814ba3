"""fairseq imports each file here when `--user-dir` names the package."""
