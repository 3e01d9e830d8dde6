# Binder reads this folder and ignores the root's environment.yml. A link to that file would not do:
# pip reads the path below from this folder, and repo2docker needs one exact Python version.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget>=0.9.13
  - beautifulsoup4>=4.12
  - chardet>=7.4
  - contourpy>=1.2.1
  - ipykernel>=6.29.5
  - ipywidgets>=8.1.5
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - matplotlib-base>=3.9
  - nbconvert-core>=7.16.6
  - narwhals>=2.0
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.4
  - python-calamine>=0.6
  - scikit-learn>=1.6
  - scipy>=1.13
  - pip
  - pip:
      - -e ..
