"""What surrounds the views: the window, its menus, the welcome page, settings and the tray."""
