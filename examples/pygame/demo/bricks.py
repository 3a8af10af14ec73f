"""Break the bricks. Left and right move the bat. An ordinary pygame game, which knows nothing of Playhead."""

import random

import pygame


def main() -> None:
    pygame.init()
    screen = pygame.display.set_mode((240, 180))
    font, clock = pygame.font.Font(None, 18), pygame.time.Clock()
    bat, ball = pygame.Rect(100, 168, 40, 5), pygame.Rect(random.randrange(40, 200), 90, 5, 5)
    bricks: list[pygame.Rect] = []
    dx, dy, score = random.choice([-2, 2]), 2, 0
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        bricks = bricks or [pygame.Rect(1 + 24 * x, 20 + 10 * y, 22, 8) for x in range(10) for y in range(4)]
        keys = pygame.key.get_pressed()
        bat.x += 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        bat.clamp_ip(screen.get_rect())
        ball.move_ip(dx, dy)
        if ball.left <= 0 or ball.right >= 240:
            dx = -dx
        if ball.top <= 0 or (dy > 0 and ball.colliderect(bat)):
            dy = -dy
        if (hit := ball.collidelist(bricks)) >= 0:
            del bricks[hit]
            dy, score = -dy, score + 1
        if ball.top > 180:
            ball.topleft, score = (random.randrange(40, 200), 90), 0

        screen.fill((20, 24, 48))
        for brick in bricks:
            pygame.draw.rect(screen, (240, 4 * brick.y, 90), brick)
        pygame.draw.rect(screen, (90, 200, 255), bat)
        pygame.draw.rect(screen, "white", ball)
        screen.blit(font.render(f"Score {score}", True, "white"), (4, 4))
        pygame.display.flip()
        clock.tick(60)
    pygame.quit()


if __name__ == "__main__":
    main()
