"""The main window: sidebar, menus, status bar, and the dialogs for looking after a library."""
