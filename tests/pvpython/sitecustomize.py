"""ParaView 5.11 loads no Python plugin under Python 3.11 without this."""

import inspect

inspect.getargspec = inspect.getfullargspec
