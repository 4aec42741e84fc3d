"""The menu, dialogs and questions for opening, saving and exporting."""
