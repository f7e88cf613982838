"""Release: validate a source notebook, freeze its variants and write the students' copy."""
