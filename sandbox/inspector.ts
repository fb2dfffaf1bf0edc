import { NumberController, type GUI } from 'lil-gui';
import type { BodyChanges, Shape } from 'scree';
import { BoundObjects, geometryOf, outlineOf } from 'scree/three';
import { Box3, LineBasicMaterial, LineSegments, Mesh, Quaternion, Vector3 } from 'three';
import type { Sample } from './sample.ts';
import { addGizmoMode, addShape, addVector, degreesOf, eulerOf } from './fields.ts';
import { showError, onKey } from './page.ts';
import { isSurface, DEFAULT_SHAPES } from './shapes.ts';

const ZERO_VELOCITY = { velocity: [0, 0, 0], angularVelocity: [0, 0, 0] };
/** In metres: the gap around a body that is added, and how high to look for room. */
const [CLEARANCE, HIGHEST] = [0.01, 1e6];
const HIGHLIGHT = new LineBasicMaterial({ color: 0xffffff, depthTest: false, transparent: true });

/** Shows one body in the panel and under the gizmo, and applies edits to it at once. */
export class Inspector {
  id: number | undefined;
  private readonly sample: Sample;
  private readonly outline = new LineSegments(undefined, HIGHLIGHT);
  private readonly bound: BoundObjects;
  private readonly section: GUI;
  private form: GUI | undefined;
  private readonly state = { position: [0, 0, 0], degrees: [0, 0, 0], velocity: [0, 0, 0], spin: [0, 0, 0], mass: 1 };
  /** Counts edits and selections, so that a stale read can be discarded. */
  private changes = 0;
  private readonly refresh: () => void;

  constructor(sample: Sample) {
    const { world, panel, root, viewport, signal } = (this.sample = sample);
    this.bound = new BoundObjects(world);
    this.refresh = sample.singleFlight(() => this.read());
    this.section = panel.addFolder('Inspector: click a body');
    const adding = {
      type: 'box' as Shape['type'],
      add: () => sample.runTask(() => this.drop(DEFAULT_SHAPES[adding.type])),
    };
    this.section.add(adding, 'type', Object.keys(DEFAULT_SHAPES)).name('New shape');
    this.section.add(adding, 'add').name('Add body');
    root.add(Object.assign(this.outline, { visible: false, renderOrder: 1 }));
    const applyGizmo = (): void => this.applyGizmo();
    viewport.gizmo.addEventListener('objectChange', applyGizmo);
    sample.onDispose(() => {
      viewport.gizmo.removeEventListener('objectChange', applyGizmo);
      this.outline.geometry.dispose();
    });
    onKey((code) => {
      if (code === 'Delete' || code === 'Backspace') this.remove();
      if (code === 'Escape') this.select(undefined);
    }, signal);
  }

  update(share: number): void {
    if (this.id === undefined) return;
    if (!this.sample.world.hasBody(this.id)) return this.select(undefined);
    if (this.sample.viewport.gizmo.dragging) this.applyGizmo();
    else this.bound.update(share);
    this.refresh();
  }

  select(id: number | undefined): void {
    const { outline, bound } = this;
    const { world, viewport } = this.sample;
    this.id = id;
    this.changes++;
    this.form?.destroy();
    this.form = undefined;
    outline.visible = false;
    bound.unbind(outline);
    viewport.gizmo.detach();
    if (id === undefined) return;
    bound.bind(outline, id);
    this.showOutline(world.getBody(id).shape);
  }

  /** Adds a body where the camera looks, on top of whatever is there, and selects it. One that can fall starts higher. */
  async drop(shape: Shape): Promise<void> {
    const { world, viewport } = this.sample;
    const bounds = new Box3().setFromObject(new Mesh(geometryOf(shape, 8)));
    const [centre, half] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3()).divideScalar(2)];
    const box: Shape = { type: 'box', halfExtents: half.addScalar(CLEARANCE).toArray() };
    const { x, y, z } = viewport.orbit.target;
    let top = y + 4 * viewport.extent.radius + half.y;
    while ((await world.overlap({ shape: box, position: [x, top, z] })).length > 0 && top < HIGHEST) top += top - y;
    const hit = await world.castShape({ shape: box, position: [x, top, z], direction: [0, -1, 0] });
    const height = hit ? Math.max(top - hit.distance + (isSurface(shape) ? 0 : 1), y) : y;
    const position = new Vector3(x, height, z).sub(centre).toArray();
    this.select(world.addBody({ shape, type: isSurface(shape) ? 'static' : 'dynamic', position }));
  }

  private remove(): void {
    if (this.id !== undefined) this.sample.world.removeBody(this.id);
    this.select(undefined);
  }

  /** Returns whether the world took the changes. */
  private edit(changes: BodyChanges): boolean {
    this.changes++;
    try {
      this.sample.world.setBody(this.id!, changes);
    } catch (error) {
      showError(error);
      return false;
    }
    if (changes.shape) this.showOutline(changes.shape);
    return true;
  }

  private applyGizmo(): void {
    this.edit({
      position: this.outline.position.toArray(),
      rotation: this.outline.quaternion.toArray(),
      ...ZERO_VELOCITY,
    });
  }

  private showOutline(shape: Shape): void {
    this.outline.geometry.dispose();
    this.outline.geometry = outlineOf(shape);
  }

  private async read(): Promise<void> {
    const { state, changes, outline } = this;
    const { world, viewport } = this.sample;
    const id = this.id!;
    const { positions, rotations, velocities, angularVelocities } = await world.read([id]);
    if (changes !== this.changes || !world.hasBody(id)) return;
    const rotation = new Quaternion().fromArray(rotations);
    Object.assign(state.position, positions);
    Object.assign(state.velocity, velocities);
    Object.assign(state.spin, angularVelocities);
    // Euler angles are not unique, so keep the typed ones while they describe the same rotation.
    if (rotation.angleTo(new Quaternion().setFromEuler(eulerOf(state.degrees))) > 1e-3 || !this.form)
      Object.assign(state.degrees, degreesOf(rotation));
    state.mass = world.getMassProperties(id).mass;
    if (!this.form) {
      this.form = this.formFor(id);
      outline.position.fromArray(positions);
      outline.quaternion.copy(rotation);
      outline.visible = true;
      viewport.gizmo.attach(outline);
    }
    for (const field of this.form.controllersRecursive()) if (field instanceof NumberController) field.updateDisplay();
  }

  private formFor(id: number): GUI {
    const { state } = this;
    const { world, viewport } = this.sample;
    const form = this.section.addFolder(`Body ${id}`);
    const body = { ...world.getBody(id), remove: () => this.remove() };
    addGizmoMode(form, viewport);
    const type = form.add(body, 'type', ['dynamic', 'kinematic', 'static']).name('Type');
    type.onChange(() => this.edit({ type: body.type }) || type.setValue(world.getBody(id).type));
    addVector(form, 'Position', state.position, () => this.edit({ position: state.position }));
    addVector(form, 'Rotation', state.degrees, () =>
      this.edit({ rotation: new Quaternion().setFromEuler(eulerOf(state.degrees)).toArray() }),
    );
    addVector(form, 'Velocity', state.velocity, () => this.edit({ velocity: state.velocity }));
    addVector(form, 'Spin', state.spin, () => this.edit({ angularVelocity: state.spin }));
    addShape(form, body.shape, (shape) => this.edit({ shape }));
    form
      .add(state, 'mass')
      .min(0.001)
      .decimals(3)
      .name('Mass')
      .onChange((mass: number) => this.edit({ mass }));
    form
      .add(body, 'friction', 0, Math.max(2, body.friction), 0.01)
      .name('Friction')
      .onChange((friction: number) => this.edit({ friction }));
    form
      .add(body, 'restitution', 0, 1, 0.01)
      .name('Restitution')
      .onChange((restitution: number) => this.edit({ restitution }));
    form.add(body, 'remove').name('Delete body');
    return form;
  }
}
