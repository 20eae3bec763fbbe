"""The ipywidgets views, and the JavaScript modules that run in the browser."""
