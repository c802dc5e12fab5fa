"""Upload what a trainer saved with an endpoint's handler, and nothing else that lies in its folder."""

from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from huggingface_hub import CommitInfo, CommitOperationAdd, HfApi
from transformers.utils import PROCESSOR_NAME

from ..io.receipts import read_receipt
from ..models.base.deploying import endpoint_files, may_deploy
from ..models.base.pushing import public_processor_config
from .folders import ADAPTER_FOLDER, KIND

if TYPE_CHECKING:
    from .saving_trainer import SavingTrainer


def upload(
    trainer: "SavingTrainer", message: str, *, token: str | None = None, revision: str | None = None
) -> Future[CommitInfo]:
    """Start the upload of the model that was last saved in `output_dir`."""
    args, root = trainer.args, Path(str(trainer.args.output_dir))
    operations = []
    for folder in (root, root / ADAPTER_FOLDER):
        receipt = read_receipt(folder, KIND)
        if receipt is None or receipt.made_from != trainer.made_from:
            continue
        for file in (folder / name for name in receipt.checksums):
            content = public_processor_config(file) if file.name == PROCESSOR_NAME else file
            operations.append(CommitOperationAdd(file.relative_to(root).as_posix(), content))
    repo_id = str(trainer.hub_model_id)
    token, revision = token or args.hub_token, revision or args.hub_revision
    if may_deploy(repo_id, token=token, revision=revision):
        for name, deployed in endpoint_files(trainer.processing_class).items():
            operations.append(CommitOperationAdd(name, deployed))
    return HfApi(token=token).create_commit(
        repo_id,
        operations,
        commit_message=message,
        revision=revision,
        run_as_future=True,
    )
