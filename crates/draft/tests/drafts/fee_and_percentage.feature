Feature: A fee, and a percentage
  Scenario Outline: Sending costs a fixed fee
    Given the balance is <before>
    When the customer sends <amount>
    Then the balance should be <after>
    Examples:
      | before | amount | after |
      | 100    | 20     | 78    |
      | 50     | 48     | 0     |

  Scenario: Too much to send
    Given the balance is 50
    When the customer sends 49
    Then it should be refused

  Scenario Outline: Interest
    Given the balance is <before>
    When the bank pays interest
    Then the balance should be <after>
    Examples:
      | before | after |
      | 100    | 105   |
      | 250    | 262   |
