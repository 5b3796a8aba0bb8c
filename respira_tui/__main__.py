from respira_tui.cli import main

main()
