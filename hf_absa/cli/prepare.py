import argparse

from .flags import add_architecture_flags, add_flags

HELP = "Parse a dataset once, and write it as Parquet with a card."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from ..data import ReadOptions

    parser.add_argument("--dataset", required=True, help="A benchmark's name or a file.")
    parser.add_argument("--architecture", default="yoro", help="Whose graphs to build. Default: yoro.")
    parser.add_argument("--output_dir", required=True, help="The folder to write.")
    parser.add_argument("--encoder", help="Only matters for an encoder that takes fewer than 264 tokens.")
    parser.add_argument("--num_proc", type=int, help="How many processes parse.")
    parser.add_argument("--push_to_hub", metavar="REPO_ID", help="Also upload the folder.")
    add_flags(parser, "reading the data", ReadOptions)
    add_architecture_flags(parser, network=False)


def run(args: argparse.Namespace) -> None:
    from ..data import ReadOptions, load_absa, push_prepared, save_prepared
    from ..inference.loading import readable_errors
    from ..models.architectures import find_architecture
    from ..training.recipe import names, select

    options = select(vars(args), names(ReadOptions))
    own = {"dataset", "architecture", "output_dir", "encoder", "num_proc", "push_to_hub", *options}
    settings = {name: value for name, value in vars(args).items() if name not in own}
    kind = find_architecture(args.architecture).processor
    with readable_errors(args.encoder):
        processor = kind.from_encoder(args.encoder, **settings) if args.encoder else kind(**settings)
    data = load_absa(args.dataset, processor, num_proc=args.num_proc, **options)
    folder = save_prepared(data, args.output_dir, source=args.dataset)
    print(f"Wrote {', '.join(f'{len(rows)} {split}' for split, rows in data.items())} texts to {folder}.")
    if args.push_to_hub:
        print(push_prepared(folder, args.push_to_hub))
