#!/usr/bin/env python
from orbgame.cli import main

if __name__ == "__main__":
    main()
