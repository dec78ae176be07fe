"""`python build.py` is the same program as the installed command `noken`."""

from generator.cli import main

if __name__ == "__main__":
    main()
