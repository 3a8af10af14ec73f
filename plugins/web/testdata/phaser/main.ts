import Phaser from "phaser";

interface Purse {
  coins: number;
}

class Meadow extends Phaser.Scene {
  purse: Purse = { coins: 0 };
  hero!: Phaser.GameObjects.Rectangle;
  keys!: Phaser.Types.Input.Keyboard.CursorKeys;

  create(): void {
    this.hero = this.add.rectangle(20, 50, 20, 20, 0xff0000).setName("hero");
    this.keys = this.input.keyboard!.createCursorKeys();
    this.time.addEvent({ delay: 250, loop: true, callback: () => this.earn(5) });
  }

  earn(amount: number): void {
    this.purse.coins += amount;
  }

  update(): void {
    if (this.keys.right.isDown) this.hero.x += 2;
    if (this.keys.space.isDown) (undefined as unknown as Purse).coins++;
  }
}

new Phaser.Game({ width: 200, height: 100, banner: false, scene: Meadow });
