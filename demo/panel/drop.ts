import type { Game } from '../game.js';
import { loadModel } from '../import/load-model.js';
import { element, notify, whole } from './dom.js';

/** A model that is dropped on the page, or chosen with the button, becomes a target. */
export function acceptModels({ battle, view }: Game): void {
  let latest: File | undefined;
  const open = async (file: File | undefined): Promise<void> => {
    if (!file) return;
    latest = file;
    try {
      const model = await loadModel(file, (stage, done) => {
        if (file === latest) notify(`${stage} ${file.name}…`, 'lasting', done);
      });
      if (file !== latest) return;
      const replaced = battle.dropped;
      view.select(battle.setDropped(file.name, model));
      if (replaced) view.forget(replaced.design);
      notify(`${file.name} is now a target, with ${whole(model.mesh.triangleCount)} triangles.`);
    } catch (error) {
      if (file === latest) notify(`Can't use ${file.name}: ${(error as Error).message}.`, 'problem');
    }
  };

  const chooser = element('file', HTMLInputElement);
  element('open', HTMLButtonElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    void open(chooser.files?.[0]);
    chooser.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') void open(event.dataTransfer?.files[0]);
    });
  }
}
