from pyramid_solitaire.cli.main import main

if __name__ == "__main__":
    main(prog_name="pyramid-solitaire")
