"""3D scenes, plots and pictures, without Qt."""
