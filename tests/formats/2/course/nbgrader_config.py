c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "just_right"
c.Execute.timeout = 30  # Seconds for one cell. An answer that never ends then gets no mark.
c.ClearSolutions.code_stub = {"python": "return ...  # Your code here."}
