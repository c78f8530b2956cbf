"""accelerate launch train.py [RECIPE.yaml] [FLAGS]"""

import sys

from aspectra.cli.app import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
