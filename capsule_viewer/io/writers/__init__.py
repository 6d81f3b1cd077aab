"""Writers of the formats that ParaView reads."""
