import sys

from mathtale.cli.main import main

sys.exit(main())
