import sys

from capsule_viewer.cli.main import main

sys.exit(main())
