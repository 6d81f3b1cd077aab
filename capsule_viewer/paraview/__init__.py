"""What the ParaView plugin does, as plain VTK algorithms. plugins/ gives them their properties."""
