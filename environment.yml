name: gradient-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - charset-normalizer>=3.4
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - matplotlib-base>=3.10
  - numpy>=2.2
  - pandas>=3
  - scikit-learn>=1.7
  - hatchling
  - hypothesis
  - nbval
  - pytest
  - pytest-xdist
  - pip
  - pip:
      - playwright
      - -e .
