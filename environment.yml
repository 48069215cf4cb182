name: gradient-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - anywidget>=0.9.18
  - babel>=2.17
  - ipython>=9
  - ipywidgets>=8.1
  - jupyter_server>=2.15
  - jupyterlab>=4.4
  - matplotlib-base>=3.10
  - numpy>=2.2
  - pandas>=3
  - pillow>=11
  - scikit-learn>=1.7
  - traitlets>=5.14
  - hatchling
  - hypothesis
  - nbval
  - openpyxl
  - pytest
  - pytest-xdist
  - pip
  - pip:
      - jupyterlab-language-pack-zh-CN>=4.4
      - playwright
      - python-calamine>=0.12
      - -e .
