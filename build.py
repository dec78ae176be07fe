"""`python build.py` is the same program as the installed command `noken`."""

if __name__ == "__main__":
    try:
        from generator.cli import main

        main()
    except ModuleNotFoundError as missing:
        raise SystemExit(f"{missing}. Run `scripts/gallery`, which installs it.") from None
