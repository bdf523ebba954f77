const Component = Viewer;
