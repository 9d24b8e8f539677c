"""`python -m angara` is the `angara` command."""

from angara_command import main

main()
