"""From the meshes that a solver writes to one clean membrane, the same way in every snapshot."""
