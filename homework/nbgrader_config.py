"""nbgrader reads this when it is run in this folder."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "gradient-course"
# The course's own kind of stub: its check says "Not attempted yet".
c.ClearSolutions.code_stub = {"python": "return ..."}
