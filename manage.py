#!/usr/bin/env python
from conjoin.cli import main

if __name__ == "__main__":
    main()
