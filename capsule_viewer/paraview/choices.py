"""The choices of reading that the study reader offers, and its properties for them."""

import re

CHOICES = {
    "length": "Length",
    "time_step": "TimeStep",
    "end_time": "EndTime",
    "cell": "Cell",
    "files": "Files",
    "displacement": "Displacement",
    "skip_bad": "SkipBad",
    "leave_out": "LeaveOut",
    "box": "Box",
    "mesh": "Mesh",
    "wall": "Wall",
    "parameter_table": "ParameterTable",
}
OPTION = re.compile(rf"(?<![^ (])--({'|'.join(CHOICES).replace('_', '-')})\b")


def in_own_words(message: str) -> str:
    """With the study reader's properties in place of the command line's options."""
    return OPTION.sub(lambda option: f"the study reader's {option[1].replace('-', ' ').title()}", message)
