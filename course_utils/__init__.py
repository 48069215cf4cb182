"""The helper behind the gradient-course lessons. Import from its modules.

The mathematics takes a quarter of an hour to read, in this order:

    pca          variance, its gradient, and gradient ascent (lessons 01 to 04)
    regression   squared error, its gradient, and gradient descent (05 and 06)
    stochastic   both, on a few rows at a time (07)
    optimize     what they share: measured slopes, step sizes and the errors
    datasets     the lessons' data

To use without reading:

    estimators   LinearRegression and PCA, in scikit-learn's shape
    tables       read_table, for your own files
    exercises    the checks, hints and solutions
    labs         the lessons' moving figures, made with `draw`, `scene` and `live`
    launch       the gradient-course command; `saving` keeps the labs' pictures
    locale       the translations of every sentence that is marked with _()

A module whose name starts with an underscore holds checks and guards.
"""
