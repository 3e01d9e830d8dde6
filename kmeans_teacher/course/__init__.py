"""Getting the course to a class: as a folder in JupyterLab, as links, or as web pages."""
